# /// script
# requires-python = ">=3.11"
# dependencies = ["huggingface-hub", "numpy", "onnxruntime", "tokenizers>=0.20,<1"]
# ///
"""Make data/words*.txt. Run it with `uv run scripts/make_word_vectors.py`.

Each word is embedded by all-MiniLM-L6-v2 (Apache-2.0), through its ONNX export. The 384
dimensions are cut to HW1's 200 by projecting onto the words' first 200 principal components.
"""

from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 200
DATA = Path(__file__).parent.parent / "kmtrace" / "data"

TOPICS = [
    """dog cat horse cow sheep goat pig rabbit mouse squirrel fox wolf bear lion tiger elephant
    giraffe zebra monkey camel deer otter whale dolphin shark salmon frog snake lizard turtle
    eagle owl sparrow penguin duck swan bee ant spider butterfly""",
    """bread butter cheese milk egg rice pasta noodles soup salad pizza sandwich sausage bacon
    steak potato carrot onion garlic tomato spinach mushroom apple banana orange lemon grape
    peach cherry mango cake biscuit chocolate honey sugar pepper coffee tea juice wine""",
    """france germany italy spain portugal greece poland sweden norway finland ireland russia
    turkey egypt morocco nigeria kenya ethiopia ghana india pakistan china japan korea vietnam
    thailand indonesia australia canada mexico cuba brazil argentina chile peru colombia iran
    iraq nepal iceland""",
    """piano violin cello guitar banjo harp flute clarinet oboe trumpet trombone saxophone drum
    organ orchestra choir band singer composer conductor melody harmony rhythm chord tempo
    opera symphony sonata concerto ballad jazz blues reggae rock song album concert lyrics
    chorus soprano""",
    """football soccer baseball basketball volleyball tennis badminton golf hockey cricket rugby
    boxing wrestling judo karate fencing archery rowing sailing swimming diving surfing skiing
    skating cycling marathon sprint gymnastics athlete referee coach goalkeeper stadium
    tournament championship league medal trophy racket penalty""",
    """algebra geometry calculus equation theorem proof matrix vector integral derivative
    fraction polynomial logarithm probability statistics variance algorithm computer software
    compiler database network server processor memory keyboard program function variable
    recursion array integer binary graph cluster dimension formula axiom arithmetic python""",
    """joy happiness delight love affection hope pride gratitude relief calm surprise wonder
    curiosity excitement courage trust sympathy pity sadness grief sorrow despair loneliness
    regret guilt shame fear anxiety panic terror worry anger rage hatred envy jealousy disgust
    boredom frustration disappointment""",
    """rain snow hail sleet fog mist cloud thunder lightning storm hurricane tornado wind breeze
    frost ice sunshine rainbow drought flood mountain hill valley canyon cliff cave volcano
    glacier desert forest jungle meadow swamp river stream waterfall lake ocean beach island""",
]


def embed(words: list[str]) -> np.ndarray:
    """The model's own recipe: the mean over a word's tokens, scaled to length 1."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    model = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    vectors = []
    for word in words:
        ids = np.array([tokenizer.encode(word).ids])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vector = model.run(None, inputs)[0][0].mean(axis=0, dtype=np.float64)
        vectors.append(vector / np.linalg.norm(vector))
    return np.array(vectors)


def project(vectors: np.ndarray) -> np.ndarray:
    centred = vectors - vectors.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False).Vh[:DIMENSIONS]
    axes *= np.sign(axes.sum(axis=1, keepdims=True))  # an axis has no sign of its own
    projected = centred @ axes.T
    print(f"The projection keeps {np.sum(projected**2) / np.sum(centred**2):.1%} of the variance.")
    return projected


def main() -> None:
    words = [word for topic in TOPICS for word in topic.split()]
    vectors = project(embed(words))
    firsts = [words.index(topic.split()[0]) for topic in TOPICS]
    np.savetxt(DATA / "words.txt", vectors, fmt="%.6f", delimiter=",")
    np.savetxt(DATA / "words-centroids.txt", vectors[firsts], fmt="%.6f", delimiter=",")
    (DATA / "words-names.txt").write_text("\n".join(words) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
