// Package estimate is the second stage of a report. It turns a table of runs into plain values, and knows no
// language and no layout. New works in this order:
//
//  1. The runs of one algorithm at one point of the sweep are a [Group]. Each metric of a group gets one [Result],
//     by the report's statistic. Every cell, macro, point and CSV value that shows it is that number.
//  2. Caveats about the settings say which results must not be ranked.
//  3. The groups that ran under the same settings are a [Contest]. Each pair of them gets a [Comparison], and each
//     contest a [Ranking]. What a caveat voids is void from here on, so no later stage can name a winner there.
//     A win that takes more frames is marked as a trade-off.
//  4. Trends follow a result along a swept key, and the [Front] sets one metric against another.
//  5. The remaining caveats say why a result may mislead.
//  6. Each variation is a study of its own, in which the comparisons are made again.
package estimate
