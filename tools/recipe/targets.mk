# The recipe of the built-in model and of its teacher, which docs/model.md describes.
# A run that is stopped goes on from its checkpoint.

DATA ?= ../shared/data
MODEL_RUN ?= dist/builtin-run
MODEL_BASE ?= dist/model-base
LABELS ?= tools/recipe/labels.jsonl.gz
LABEL_WORDS ?= 668000
# For a GPU, or a CPU with AVX-512 BF16. On any other, set this to --frozen-int8 alone.
QUICK ?= --frozen-int8 --precision bf16

ONTOGUM_DEV = '$(DATA)/ontogum/dev.jsonl.gz'
RECIPE = $(WITH_ENV) go run ./tools/recipe --data '$(DATA)'
# $(call STAGE,NAME) trains for one epoch on the documents of that name.
STAGE = bin/lingmess train --train '$(MODEL_RUN)/$(1).jsonl' --out '$(MODEL_RUN)/$(1)' --epochs 1 --resume $(QUICK)
NEW_HEAD = --cues --length-weight 0.75 --mention-loss 4 --separate-mentions --no-expert-loss

.PHONY: model model-base model-labels model-student model-litbank

model:
	$(MAKE) model-base
	$(MAKE) model-labels
	$(MAKE) model-student

model-base: build
	mkdir -p '$(MODEL_RUN)'
	$(RECIPE) teacher '$(MODEL_RUN)'
	$(call STAGE,teacher-1) $(NEW_HEAD) --from FacebookAI/roberta-large --layers 20 --ffnn-size 384 --freeze 12 --seed 1 \
		--window 448 --batch-tokens 448 --lr 5e-5 --head-lr 5e-4 --bilinear-lr 1e-5 --warmup 0.08 --dropout 0.05
	$(call STAGE,teacher-2) --from '$(MODEL_RUN)/teacher-1' --freeze 12 --seed 2 \
		--window 704 --batch-tokens 704 --lr 4e-5 --head-lr 3e-4 --bilinear-lr 1e-5 --warmup 0.05 --dropout 0.05
	bin/lingmess export --model '$(MODEL_RUN)/teacher-2' --temperature 1.25 --out '$(MODEL_BASE)' --overwrite

model-labels:
	$(RECIPE) label '$(MODEL_BASE)' $(LABEL_WORDS) '$(LABELS)'

model-student: build
	mkdir -p '$(MODEL_RUN)'
	$(RECIPE) student '$(LABELS)' '$(MODEL_RUN)'
	$(call STAGE,student-1) $(NEW_HEAD) --from sentence-transformers/all-MiniLM-L12-v2 --freeze 3 --seed 1 \
		--window 400 --batch-tokens 1200 --lr 2.5e-4 --head-lr 7e-4 --bilinear-lr 1.5e-5 --warmup 0.04 --dropout 0
	$(call STAGE,student-2) --from '$(MODEL_RUN)/student-1' --dev $(ONTOGUM_DEV) --freeze 3 --seed 2 \
		--window 1536 --batch-tokens 2560 --lr 8e-5 --head-lr 2.5e-4 --bilinear-lr 5e-6 --warmup 0.04
	$(RECIPE) average '$(MODEL_RUN)/student-1' '$(MODEL_RUN)/student-2' '$(MODEL_RUN)/student'
	bin/lingmess export --model '$(MODEL_RUN)/student' --int8 --temperature 1.4 --link-bias 0 --out internal/store/builtin/model --overwrite

# Each passage is read whole: training in shorter windows gave a model that merged more entities.
model-litbank: build
	bin/lingmess train --from builtin --train '$(DATA)/litbank/train.jsonl.gz' --dev '$(DATA)/litbank/dev.jsonl.gz' \
		--freeze 3 --frozen-int8 --epochs 7 --lr 1.5e-4 --head-lr 4e-4 --bilinear-lr 1e-5 --warmup 0.05 \
		--seed 1 --out '$(MODEL_RUN)/litbank' --resume
	bin/lingmess eval '$(DATA)/litbank/dev.jsonl.gz' --model '$(MODEL_RUN)/litbank' --singletons
