"""The hand-arranged network against transformers and peft. It needs the `train` extra."""

import pytest

from course.model.local.weights import BASE_MODEL, BASE_REVISION
from course.model.prompt import tokenizer
from training.packing import pack

torch = pytest.importorskip("torch")
peft = pytest.importorskip("peft")
transformers = pytest.importorskip("transformers")


@pytest.mark.model
def test_a_packed_tree_scores_as_peft_scores_each_conversation(tmp_path):
    from training.network import Network, save

    torch.manual_seed(0)
    network = Network()
    for name, matrix in network.adapter.items():
        if "lora_B" in name:
            matrix.data.normal_(std=0.01)
    save(network.adapter, tmp_path)
    base = transformers.AutoModelForCausalLM.from_pretrained(BASE_MODEL, revision=BASE_REVISION)
    reference = peft.PeftModel.from_pretrained(base, tmp_path)
    shared = tokenizer().encode("The ferry to the island").ids
    endings = [tokenizer().encode(text).ids for text in (" leaves at noon.", " was late again.")]
    tree = pack([[(t, 0.0) for t in shared] + [(t, 1.0) for t in ending] for ending in endings])
    with torch.no_grad(), torch.compiler.set_stance("force_eager"):
        expected = [
            torch.nn.functional.cross_entropy(
                reference(torch.tensor([shared + ending])).logits[0, len(shared) - 1 : -1].float(),
                torch.tensor(ending),
                reduction="none",
            )
            for ending in endings
        ]
        assert torch.allclose(network.losses(tree), torch.cat(expected), atol=0.4)
