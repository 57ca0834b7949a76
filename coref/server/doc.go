// Package server offers a [coref.Resolver] over HTTP, as the command's serve does.
//
//	POST /v1/resolve    takes a JSON object such as {"text": "…"}, and answers with the line that a [coref.Writer] writes
//	POST /v1/chunk      takes the same, and answers {"chunks": […]} with the lines of [coref.Writer.WriteChunks]
//	GET  /              is a page on which to try a text
//	GET  /healthz       answers 200 while the model can run
//	GET  /metrics       has Prometheus metrics
//	GET  /openapi.json  describes all of these
//
// To mount the handler under a prefix, use [net/http.StripPrefix]. It limits each request's body and time, and the
// requests under way. Limits on headers and on connections belong to your [net/http.Server].
package server
