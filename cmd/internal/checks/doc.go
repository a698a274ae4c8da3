// Package checks holds the tests of the project as a whole: the direction of its
// imports, the code and links in its docs, and its use from another module.
package checks
