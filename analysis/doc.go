// Package analysis turns the logs of runs into a report. It never sees the bridge or an algorithm.
//
// A report is a pipeline, in which nothing flows back:
//
//  1. metrics reads one log, checks it against the true graph, and gives the run's values.
//  2. runs reads results folders into one table, with a row for each run.
//  3. estimate works out every number once: estimates, comparisons, rankings and caveats.
//  4. report chooses among those and words them, as a document.
//  5. render writes the document in each format.
package analysis
