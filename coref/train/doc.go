// Package train trains a coreference model from an encoder, or goes on from another coreference model.
//
// Start from [DefaultConfig], name the data and the folder, and call [Run]. The folder is itself the model, for
// coref.Load: the best on the dev documents, or else the last. Its subfolder "checkpoint" holds the latest weights
// and the optimiser's state, and with Config.Resume a stopped or killed run goes on from there to the weights of an
// unbroken one.
//
// A document longer than the window is trained on window by window.
package train
