package mpi_test

import (
	"fmt"
	"log"

	"lingmess/parallel/mpi"
)

func ExampleJoin() {
	documents := []float32{12} // this process's count
	if mpi.Launched() {
		world, err := mpi.Join() // To train, pass it to parallel.WithGroup.
		if err != nil {
			log.Fatal(err)
		}
		if err := world.Sum(documents); err != nil {
			log.Print(err)
			world.Abort(1)
		}
		if err := world.Close(); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(documents[0], "documents in all")
	// Output: 12 documents in all
}
