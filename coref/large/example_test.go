package large_test

import (
	"context"
	"fmt"
	"log"

	"lingmess/coref"
	"lingmess/coref/large"
)

func ExampleLoad() {
	ctx := context.Background()
	r, err := large.Load(ctx)
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	doc, err := r.Resolve(ctx, "Omar lent Victor a ladder because he needed to reach the roof.")
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(doc.Rewrite(coref.RewriteOptions{}).Text)
}
