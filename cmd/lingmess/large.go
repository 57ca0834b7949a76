//go:build !nobuiltin

package main

import _ "lingmess/coref/large" // for --model large
