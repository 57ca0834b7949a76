package coref

import "log/slog"

// An Option changes how a [Resolver] runs. A nil one changes nothing.
type Option func(*options)

type options struct {
	devices    string
	threads    int
	precision  Precision
	window     int
	singletons bool
	known      []KnownEntity
	download   func(file string, done, total int64)
	logger     *slog.Logger
}

// Precision is the arithmetic of the model's dense layers. Scores are always summed in float32.
type Precision string

// The precisions.
const (
	Float32  Precision = "fp32" // the reference's answers
	Int8     Precision = "int8" // on CPUs with AVX2; elsewhere it falls back to Float32, with a warning
	BFloat16 Precision = "bf16" // for GPUs, and for CPUs that have the instructions
)

// WithDevices names where to run, such as "cuda:0,cuda:1" or "cpu,cpu". Each entry works on one batch of texts at a
// time, and entries for one device share the weights. The default is a GPU if there is one, else the CPU.
func WithDevices(list string) Option { return func(o *options) { o.devices = list } }

// WithThreads sets the cores that the CPU devices share, however many goroutines call. The default is all.
// More than the machine has are not used, and a count above 256 that it does not have is refused.
func WithThreads(cores int) Option { return func(o *options) { o.threads = cores } }

// WithPrecision sets the arithmetic. The default, which "" also means, is [Int8] on a CPU for a model that is stored in
// int8, as the built-in one is, and otherwise [Float32].
func WithPrecision(precision Precision) Option { return func(o *options) { o.precision = precision } }

// WithWindow sets how many subwords are read at once. The default is 4,096, or the encoder's limit if that is less.
func WithWindow(subwords int) Option { return func(o *options) { o.window = subwords } }

// WithSingletons also returns entities that are mentioned only once. It needs a model that was trained on a corpus
// that marks them; with any other it has no effect, and a warning says so.
func WithSingletons() Option { return func(o *options) { o.singletons = true } }

// WithKnown lists entities that may occur in any text, besides those of an [Input] or of [CorpusOptions]. The list is
// prepared once, by [Load], and its length then costs a text nothing.
func WithKnown(entities []KnownEntity) Option { return func(o *options) { o.known = entities } }

// WithDownloadProgress reports the bytes fetched of each file that [Load] gets from the hub.
func WithDownloadProgress(report func(file string, done, total int64)) Option {
	return func(o *options) { o.download = report }
}

// WithLogger receives warnings, and at level Info what the large model's first use will download. By default they are dropped.
func WithLogger(logger *slog.Logger) Option { return func(o *options) { o.logger = logger } }
