# The tables of docs/evaluation.md and docs/experts.md. A run that is stopped goes on from its checkpoint.
# DATA, QUICK and the other variables that are not set here are those of tools/recipe/targets.mk.

BENCHMARK_RUN ?= dist/benchmark
ABLATION_RUN ?= dist/ablation
ABLATION_WINDOW = 384
BENCHMARK = $(WITH_ENV) go run ./tools/benchmark

.PHONY: benchmark benchmark-model ablation ablation-models ablation-tables

# BENCHMARK_MODEL names a model that exists already, and so spares the training.
benchmark: $(if $(BENCHMARK_MODEL),,benchmark-model)
	@$(BENCHMARK) sets '$(DATA)' '$(or $(BENCHMARK_MODEL),$(BENCHMARK_RUN)/model)'

benchmark-model: build
	mkdir -p '$(BENCHMARK_RUN)'
	$(RECIPE) teacher '$(BENCHMARK_RUN)'
	bin/lingmess train --train '$(BENCHMARK_RUN)/teacher-1.jsonl' --train '$(BENCHMARK_RUN)/teacher-2.jsonl' --out '$(BENCHMARK_RUN)/model' \
		--epochs 1 --resume $(QUICK) $(NEW_HEAD) --from FacebookAI/roberta-base --ffnn-size 384 --freeze 6 --seed 1 \
		--window 448 --batch-tokens 448 --lr 1e-4 --head-lr 5e-4 --bilinear-lr 1e-5 --warmup 0.06 --dropout 0.05

ablation: ablation-models
	$(MAKE) ablation-tables

ablation-models: build
	set -e; for seed in 1 2; do for head in no-experts no-expert-loss expert-loss; do \
		bin/lingmess train --train '$(DATA)/ontogum/train.jsonl.gz' --exclude license=NC --from sentence-transformers/all-MiniLM-L6-v2 \
			--freeze 1 --window $(ABLATION_WINDOW) --batch-tokens 384 --epochs 2 --lr 2e-4 --head-lr 6e-4 --bilinear-lr 1e-5 \
			--seed $$seed --$$head --out '$(ABLATION_RUN)'/$$head-$$seed --resume $(QUICK); \
	done; done

ablation-tables:
	@$(BENCHMARK) experts $(ONTOGUM_DEV) '$(ABLATION_RUN)' --window $(ABLATION_WINDOW)
