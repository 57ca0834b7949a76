# Trains a Dutch model on OpenBoek, and scores it on the dev novel. docs/training.md has the result.
# A run that is stopped goes on from its checkpoint. DATA and QUICK are those of tools/recipe/targets.mk.

# `make model-dutch LEXICON_CODE=en` trains the same model with the English lexicon, to show what the Dutch one is worth.
LEXICON_CODE ?= nl
DUTCH_RUN ?= dist/dutch-$(LEXICON_CODE)
OPENBOEK = --train '$(DATA)/openboek/train' --dev '$(DATA)/openboek/dev' --language $(LEXICON_CODE) --resume $(QUICK)

.PHONY: model-dutch

model-dutch: build
	bin/lingmess train --config tools/languages/dutch-1.toml $(OPENBOEK) --out '$(DUTCH_RUN)/short'
	bin/lingmess train --config tools/languages/dutch-2.toml $(OPENBOEK) --out '$(DUTCH_RUN)/model' --from '$(DUTCH_RUN)/short'
	bin/lingmess eval '$(DATA)/openboek/dev' --model '$(DUTCH_RUN)/model' --singletons
