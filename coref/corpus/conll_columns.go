package corpus

import "strconv"

// findWords tells the columns of rows of four apart. The word follows a column that counts the words, or else it is
// first. Then the second is its speaker, if that seldom changes, unlike a tag.
func (b *conllBuilder) findWords() error {
	if len(b.cells) == 0 {
		return nil
	}
	// pairs counts the rows for which holds is true of their cell in a column and the one above it.
	pairs := func(column int, holds func(above, cell string) bool) (count int) {
		for i := 1; i < len(b.cells); i++ {
			if holds(b.cells[i-1][column], b.cells[i][column]) {
				count++
			}
		}
		return count
	}
	counts := func(above, cell string) bool {
		number, err := strconv.Atoi(above)
		return err == nil && cell == strconv.Itoa(number+1)
	}
	repeats := func(above, cell string) bool { return above == cell }

	for _, column := range []int{1, 0} {
		if isNumber(b.cells[0][column]) && 2*pairs(column, counts) >= len(b.cells)-1 {
			for i, cells := range b.cells {
				b.words[i] = unescaped(cells[column+1])
				b.rows[i].number, _ = strconv.Atoi(cells[column]) // Without one, the row starts a sentence at most.
			}
			return nil
		}
	}
	if len(b.cells) == 1 {
		return nil
	}
	if pairs(0, repeats) == len(b.cells)-1 {
		return b.in.errorf(b.rows[0].line, "of four columns, the word must be the first, or follow its number")
	}
	if 4*pairs(1, repeats) >= 3*(len(b.cells)-1) {
		for i, cells := range b.cells {
			b.speakers[i] = cells[1]
		}
	}
	return nil
}
