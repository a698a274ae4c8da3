// Package released holds small games that were written against releases 405fda0
// and a1f7612, with the recordings, saves, hashes and sound that the released code
// made of them. They must build and match in every later release, so neither the
// games nor the files may be edited.
package released
