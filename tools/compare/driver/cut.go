package main

import (
	"context"
	"errors"

	"lingmess/internal/store"
	"lingmess/internal/text/words"
)

type plainText struct {
	Text string `json:"text"`
}

type cutText struct {
	Words    int       `json:"words"`
	Segments [][]int32 `json:"segments"`
}

// cut gives what a model's encoder reads for a text, so that another program's can read the same.
func cut(ctx context.Context, name string) (err error) {
	folder, err := store.Open(ctx, name, store.Watcher{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	return answerEach(func(in plainText) (cutText, error) {
		tokens := words.Texts(in.Text, words.Split(in.Text))
		windows, err := folder.Windower().Windows(ctx, tokens, nil, store.DefaultWindow)
		out, all := cutText{Words: len(tokens)}, folder.Network().Segmenter.Cut(windows)
		for _, length := range all.Lengths {
			out.Segments, all.IDs = append(out.Segments, all.IDs[:length]), all.IDs[length:]
		}
		return out, err
	})
}
