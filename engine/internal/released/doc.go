// Package released holds small games that were written against release 405fda0,
// and recordings that the released code made of them. They must build and match
// in every later release, so neither the games nor the recordings may be edited.
package released
