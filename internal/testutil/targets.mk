# Remakes the tiny encoders that the tests compare with transformers. It needs micromamba, mamba or conda.

.PHONY: golden-encoders

golden-encoders:
	$(call FASTCOREF,golden_encoders.py) internal/testutil/testdata
