"""The vectors are those of the Certificate Transparency project for RFC 6962."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from konkyo.audit import merkle

LEAVES = ["", "00", "10", "2021", "3031", "40414243", "5051525354555657", "606162636465666768696a6b6c6d6e6f"]
ROOTS = [
    "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    "6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d",
    "fac54203e7cc696cf0dfcb42c92a1d9dbaf70ad9e621f4bd8d98662f00e3c125",
    "aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77",
    "d37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7",
    "4e3bbb1f7b478dcfe71fb631631519a3bca12c9aefca1612bfce4c13a86264d4",
    "76e67dadbcdf1e10e1b74ddc608abd2f98dfb16fbce75277b5232a127f2087ef",
    "ddb89be403809e325750d3d263cd78929c2942b7942a34b77e122c9594a74c8c",
    "5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328",
]
INCLUSIONS = {
    (0, 1): [],
    (0, 8): [
        "96a296d224f285c67bee93c30f8a309157f0daa35dc5b87e410b78630a09cfc7",
        "5f083f0a1a33ca076a95279832580db3e0ef4584bdff1f54c8a360f50de3031e",
        "6b47aaf29ee3c2af9af889bc1fb9254dabd31177f16232dd6aab035ca39bf6e4",
    ],
    (5, 8): [
        "bc1a0643b12e4d2d7c77918f44e0f4f79a838b6cf9ec5b5c283e1f4d88599e6b",
        "ca854ea128ed050b41b35ffc1b87b8eb2bde461e9e3b5596ece6b9d5975a0ae0",
        ROOTS[4],
    ],
    (2, 3): [ROOTS[2]],
}
CONSISTENCIES = {
    (1, 1): [],
    (1, 8): INCLUSIONS[0, 8],
    (6, 8): ["0ebc5d3437fbe2db158b9f126a1d118e308181031d0a949f8dededebc558ef6a", *INCLUSIONS[5, 8][1:]],
    (2, 5): [INCLUSIONS[0, 8][1], INCLUSIONS[5, 8][0]],
}


def tree_of(data):
    def subtree(low, high):
        frontier = merkle.Frontier()
        for each in data[low:high]:
            frontier.add(merkle.leaf_hash(each))
        return frontier.root()

    return subtree


reference = tree_of(list(map(bytes.fromhex, LEAVES)))
large = tree_of([bytes([n]) for n in range(70)])


def test_the_reference_roots():
    assert [reference(0, size).hex() for size in range(9)] == ROOTS


@pytest.mark.parametrize(("index", "size"), INCLUSIONS)
def test_the_reference_inclusion_proofs(index, size):
    proof = list(map(bytes.fromhex, INCLUSIONS[index, size]))
    assert merkle.inclusion_proof(index, size, reference) == proof
    assert merkle.is_included(reference(index, index + 1), index, size, proof, bytes.fromhex(ROOTS[size]))


@pytest.mark.parametrize(("old", "size"), CONSISTENCIES)
def test_the_reference_consistency_proofs(old, size):
    proof = list(map(bytes.fromhex, CONSISTENCIES[old, size]))
    assert merkle.consistency_proof(old, size, reference) == proof
    assert merkle.is_consistent(old, bytes.fromhex(ROOTS[old]), size, bytes.fromhex(ROOTS[size]), proof)


def spoilt(proof):
    yield [*proof, bytes(32)]
    for n in range(len(proof)):
        yield proof[:n] + proof[n + 1 :]
        yield [*proof[:n], bytes(32), *proof[n + 1 :]]


@given(st.integers(1, 70), st.data())
def test_only_the_true_proof_holds(size, data):
    index, root = data.draw(st.integers(0, size - 1)), large(0, size)
    leaf, proof = large(index, index + 1), merkle.inclusion_proof(index, size, large)
    assert [at for at in range(-1, size + 1) if merkle.is_included(leaf, at, size, proof, root)] == [index]
    assert not any(merkle.is_included(leaf, index, size, wrong, root) for wrong in spoilt(proof))

    old, proof = (index + 1, large(0, index + 1)), merkle.consistency_proof(index + 1, size, large)
    assert merkle.is_consistent(*old, size, root, proof)
    assert not merkle.is_consistent(index + 1, bytes(32), size, root, proof)
    assert not any(merkle.is_consistent(*old, size, root, wrong) for wrong in spoilt(proof))
