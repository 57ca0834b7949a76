# The recipes of the two shipped models, which docs/models.md describes. A run that is stopped goes on from its checkpoint.

DATA ?= ../shared/data
MODEL_RUN ?= dist/models
# The teacher of the built-in model, and how many words of plain text it labels.
TEACHER ?= large
LABEL_WORDS ?= 450000
# Where the finished models go.
LARGE_OUT ?= coref/large/model
BUILTIN_OUT ?= internal/store/builtin/model
# The commit whose built-in model the next one starts from.
BUILTIN_START = af80627
# Flags for every run. These suit a GPU, or a CPU with AVX-512 BF16. On any other, set this to --frozen-int8 alone.
QUICK ?= --frozen-int8 --precision bf16

RECIPE = $(WITH_ENV) go run ./tools/recipe --data '$(DATA)'
# $(call STAGE,NAME[,RUN]) trains on the documents of that name, with the settings of that name.
STAGE = bin/lingmess train --config tools/recipe/$(1).toml --train '$(MODEL_RUN)/$(1).jsonl' --out '$(MODEL_RUN)/$(1)$(2)' --resume $(QUICK)

.PHONY: model model-large model-builtin

model:
	$(MAKE) model-large
	$(MAKE) model-builtin

model-large: build
	mkdir -p '$(MODEL_RUN)'
	$(RECIPE) large '$(MODEL_RUN)'
	$(call STAGE,large-1)
	$(call STAGE,large-2) --from '$(MODEL_RUN)/large-1'
	$(call STAGE,large-3) --from '$(MODEL_RUN)/large-2'
	$(RECIPE) ship '$(MODEL_RUN)/large-2' '$(MODEL_RUN)/large-3' --temperature 1.5 --min-confidence 0.5 --out '$(MODEL_RUN)/mean'
	test -e '$(MODEL_RUN)/litbank.jsonl' -a -e '$(MODEL_RUN)/tne.jsonl' || $(RECIPE) conform '$(MODEL_RUN)/mean' '$(MODEL_RUN)'
	$(call STAGE,large-4,a) --from '$(MODEL_RUN)/mean' --train '$(MODEL_RUN)/litbank.jsonl'
	$(call STAGE,large-4,b) --from '$(MODEL_RUN)/mean' --train '$(MODEL_RUN)/litbank.jsonl' --train '$(MODEL_RUN)/tne.jsonl'
	$(RECIPE) ship '$(MODEL_RUN)/large-4a' '$(MODEL_RUN)/large-4b' --temperature 1.9 --min-confidence 0.5 --out '$(LARGE_OUT)'

model-builtin: build
	mkdir -p '$(MODEL_RUN)/start'
	git archive $(BUILTIN_START):internal/store/builtin/model | tar -x -C '$(MODEL_RUN)/start'
	test -e '$(MODEL_RUN)/labelled.jsonl' -a -e '$(MODEL_RUN)/recast.jsonl' || $(RECIPE) label '$(TEACHER)' $(LABEL_WORDS) '$(MODEL_RUN)'
	$(RECIPE) builtin '$(MODEL_RUN)'
	$(call STAGE,builtin-1) --from '$(MODEL_RUN)/start'
	$(call STAGE,builtin-2) --from '$(MODEL_RUN)/builtin-1'
	$(call STAGE,builtin-3) --from '$(MODEL_RUN)/builtin-2'
	$(RECIPE) ship '$(MODEL_RUN)/builtin-3' --temperature 1.4 --min-confidence 0.65 --mention-floor=-5 --out '$(BUILTIN_OUT)'
