# The recipe of the built-in model. docs/model.md describes it.

ONTOGUM ?= ../shared/data/ontogum
MODEL_RUN ?= dist/builtin-run

.PHONY: model

model: build
	bin/lingmess train --train '$(ONTOGUM)/train.jsonl.gz' --exclude license=NC --dev '$(ONTOGUM)/dev.jsonl.gz' \
		--from sentence-transformers/all-MiniLM-L6-v2 --ffnn-size 256 --epochs 8 --lr 2e-4 --head-lr 6e-4 --seed 1 \
		--out '$(MODEL_RUN)' --resume
	bin/lingmess export --model '$(MODEL_RUN)' --int8 --out internal/builtin/model --overwrite
