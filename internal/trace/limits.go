package trace

// Limits, all far above real use. Samples and coordinates are bounded in package mobility.
const (
	maxNodes     = 100_000
	maxNameBytes = 256
	maxFiles     = 10_000
	// maxFileBytes holds for a file once unzipped.
	maxFileBytes = 8 << 30
	// maxRecordBytes holds for a line, a CSV row or an XML tag.
	maxRecordBytes = 64 << 20
	// maxUnzipRatio stops a small file from unzipping for minutes. Real traces stay under 50.
	maxUnzipRatio = 300
	// maxDepth holds for XML elements and DOT subgraphs.
	maxDepth = 32
	// maxDOTBytes is low because the parser holds the whole file and its tree.
	maxDOTBytes = 32 << 20
	maxEdges    = 5_000_000
	// maxSeconds is 31 years, and maxUnixSeconds the year 2223.
	maxSeconds     = 1e9
	maxUnixSeconds = 8e9
)
