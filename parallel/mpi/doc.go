// Package mpi joins the processes that mpirun or srun started into a [lingmess/parallel.Group], on Open MPI.
//
// MPI is linked only with the build tag "mpi", which needs pkg-config to find the package "ompi-c". Without the tag
// this package is pure Go, [Launched] still works, and [Join] returns an error that says how to build. So a program
// can import it always, and refuse to run as several copies that know nothing of each other.
package mpi
