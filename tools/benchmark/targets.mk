# The tables of scores in the manual. A run that is stopped goes on from its checkpoint.
# DATA and QUICK are those of tools/recipe/targets.mk.

BENCHMARK_MODEL ?= large
ABLATION_RUN ?= dist/ablation
ABLATION_WINDOW = 384
BENCHMARK = $(WITH_ENV) go run ./tools/benchmark

.PHONY: benchmark ablation

benchmark:
	@$(BENCHMARK) sets '$(DATA)' '$(BENCHMARK_MODEL)'

ablation: build
	set -e; for seed in 1 2; do for head in no-experts no-expert-loss expert-loss; do \
		bin/lingmess train --config tools/benchmark/ablation.toml --train '$(DATA)/ontogum/train.jsonl.gz' --window $(ABLATION_WINDOW) \
			--seed $$seed --$$head --out '$(ABLATION_RUN)'/$$head-$$seed --resume $(QUICK); \
	done; done
	@$(BENCHMARK) experts '$(DATA)/ontogum/dev.jsonl.gz' '$(ABLATION_RUN)' --window $(ABLATION_WINDOW)
