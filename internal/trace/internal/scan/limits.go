package scan

// Limits, all far above real use.
const (
	// MaxFileBytes holds for a file once unzipped.
	MaxFileBytes = 8 << 30
	// maxRecordBytes holds for a line, a CSV row or an XML tag.
	maxRecordBytes = 64 << 20
	// maxUnzipRatio stops a small file from unzipping for minutes. Real traces stay under 50.
	maxUnzipRatio = 300
	// MaxDepth holds for XML elements and DOT subgraphs.
	MaxDepth = 32
	// MaxSeconds is 31 years.
	MaxSeconds = 1e9
	// maxUnixSeconds is the year 2223.
	maxUnixSeconds = 8e9
)
