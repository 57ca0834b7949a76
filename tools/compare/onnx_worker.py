"""ONNX Runtime's side of the benchmark: a model's encoder alone, on segments of subword ids that are ready made.

It answers each line of JSON with one. {"load": FOLDER, "precision": "fp32" | "int8", "segments": …} chooses the fastest
way to run those segments, and {"segments": …} times them.
"""

import json
import os
import sys
import time
from pathlib import Path

import numpy
import onnxruntime

ATTENTIONS = ["Attention", "MultiHeadAttention"]  # ONNX Runtime's two fused operators


def export(folder: Path, out: Path) -> None:
    """Writes the encoder with each fused attention, in each precision. Without padding it needs no mask."""
    import onnx
    import reference
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.fusion_options import FusionOptions
    from onnxruntime.transformers.optimizer import optimize_model

    encoder = reference.load(str(folder)).model.base_model.eval()
    encoder = type(encoder).from_pretrained(None, config=encoder.config, state_dict=encoder.state_dict(), attn_implementation="eager")
    encoder.pooler = None
    ids, names = torch.arange(1000, 1040)[None], ["input_ids", "attention_mask", "token_type_ids"]
    plain, inputs = out / "plain.onnx", (ids, torch.ones_like(ids), torch.zeros_like(ids))
    axes = {name: {0: "batch", 1: "subwords"} for name in names}
    torch.onnx.export(encoder, inputs, plain, input_names=names, dynamic_axes=axes, opset_version=17, dynamo=False)
    for attention in ATTENTIONS:
        options = FusionOptions("bert")
        options.disable_attention_mask()
        options.use_multi_head_attention = attention == "MultiHeadAttention"
        fused = optimize_model(str(plain), "bert", encoder.config.num_attention_heads, encoder.config.hidden_size, options)
        if (counts := fused.get_fused_operator_statistics())[attention] != encoder.config.num_hidden_layers:
            sys.exit(f"ONNX Runtime did not fuse every layer's attention: {counts}")
        floats = out / f"{attention}-fp32.onnx"
        fused.save_model_to_file(str(floats))
        quantize_dynamic(floats, out / f"{attention}-int8.onnx", extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT})
        if not numpy.allclose(encode(start(floats), ids[0].tolist()), encoder(ids)[0].detach(), atol=1e-3):
            sys.exit(f"{floats} does not give the encoder's output")
    plain.unlink()


def exported(folder: Path) -> Path:
    out = folder.with_name(f"{folder.name}-onnx-{onnxruntime.__version__}")
    if not out.exists():
        partial = out.with_name(out.name + ".partial")
        partial.mkdir(exist_ok=True)
        export(folder, partial)
        partial.rename(out)
    return out


def start(model: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ["OMP_NUM_THREADS"])
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def encode(session: onnxruntime.InferenceSession, segment: list[int]) -> numpy.ndarray:
    ids = numpy.array([segment])
    inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
    return session.run(None, {wanted.name: inputs[wanted.name] for wanted in session.get_inputs()})[0]


def seconds(session: onnxruntime.InferenceSession, segments: list[list[int]]) -> float:
    begin = time.perf_counter()
    for segment in segments:
        encode(session, segment)
    return time.perf_counter() - begin


def least_seconds(model: Path, segments: list[list[int]]) -> float:
    session = start(model)
    return min(seconds(session, segments) for _ in range(4))


def main() -> None:
    answers, sys.stdout = sys.stdout, sys.stderr  # The exporters print.
    session = None
    for request in map(json.loads, sys.stdin):
        segments = request["segments"]
        if "load" in request:
            models = exported(Path(request["load"])).glob(f"*-{request['precision']}.onnx")
            session = start(min(models, key=lambda model: least_seconds(model, segments[:3])))
        print(json.dumps({"seconds": seconds(session, segments)}), file=answers, flush=True)


if __name__ == "__main__":
    main()
