# Trains a Dutch model on OpenBoek, and scores it on the dev novel. docs/languages.md follows these commands.
# A run that is stopped goes on from its checkpoint. DATA, QUICK and NEW_HEAD are those of tools/recipe/targets.mk.

# `make model-dutch LEXICON_CODE=en` trains the same model with the English lexicon, to show what the Dutch one is worth.
LEXICON_CODE ?= nl
DUTCH_RUN ?= dist/dutch-$(LEXICON_CODE)
OPENBOEK = --train '$(DATA)/openboek/train' --dev '$(DATA)/openboek/dev'

.PHONY: model-dutch

model-dutch: build
	bin/lingmess train $(OPENBOEK) --language $(LEXICON_CODE) --out '$(DUTCH_RUN)/short' \
		--from sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 $(NEW_HEAD) --freeze 3 $(QUICK) --resume \
		--epochs 4 --window 400 --batch-tokens 400 --lr 2.5e-4 --head-lr 7e-4 --bilinear-lr 1.5e-5 --warmup 0.05
	bin/lingmess train $(OPENBOEK) --from '$(DUTCH_RUN)/short' --out '$(DUTCH_RUN)/model' --freeze 3 $(QUICK) --resume \
		--epochs 1 --window 2048 --batch-tokens 2048 --lr 8e-5 --head-lr 3e-4 --bilinear-lr 5e-6 --warmup 0.05
	bin/lingmess eval '$(DATA)/openboek/dev' --model '$(DUTCH_RUN)/model' --singletons
