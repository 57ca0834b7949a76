package english

var (
	// compoundHeads and compoundTails take a hyphen with nearly any word.
	compoundHeads = SetOf("well self half twenty thirty forty fifty sixty seventy eighty ninety")
	compoundTails = SetOf("based friendly oriented owned related scale term")
	// closedCompounds are the words that look like such a compound, and are written whole.
	closedCompounds = SetOf(`debased downscale halftime halfway halfpenny midterm preterm rescale selfish selfishness selfishly selfless selfie selfies timescale unfriendly unrelated upscale
		wellness wellspring wellington wellesley correlated interrelated disoriented disowned renowned grayscale greyscale`)
)

// IsCompound reports whether two folded words that a line's end has split keep their hyphen, as "well-known" does.
func IsCompound(head, tail string) bool {
	return (compoundHeads[head] || compoundTails[tail]) && !closedCompounds[head+tail]
}
