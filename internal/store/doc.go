// Package store is the one place that writes into a results folder or a report's folder. It holds these rules:
//
//  1. A file is replaced or removed only if electsim wrote it and nobody has changed it since. A manifest in each
//     folder has the digests. An edited file is kept under another name, and the user is told (change.go).
//  2. All new files are written aside before the first is renamed into place, so a full disk leaves the earlier
//     ones whole (commit.go). A report changes in one step even if the program is killed (report.go).
//  3. A run appears whole or not at all (runs.go). Runs of another build move to earlier-runs/, in a copy of the
//     folder as it was (earlier.go). Only [Clean] removes them.
//  4. A command is refused before it has changed anything. Commands with the same plan share a folder, and one with
//     another plan is refused while they run (store.go, folder.go).
//
// Package results defines and reads what is stored.
package store
