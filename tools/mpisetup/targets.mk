# Training on several machines. docs/training.md has the details.

WITH_MPI := tools/mpisetup/openmpi.sh

.PHONY: mpi test-mpi lint-mpi

mpi:
	$(WITH_MPI) $(WITH_ENV) go build -ldflags '-X main.version=$(VERSION)' -o bin/lingmess-mpi ./cmd/lingmess
	$(WITH_MPI) --launcher bin/mpirun

test-mpi: mpi
	$(WITH_MPI) $(WITH_ENV) go test -count 1 -timeout 20m ./parallel/mpi

lint-mpi:
	$(WITH_MPI) $(WITH_ENV) tools/setup/lint.sh ./parallel/mpi
