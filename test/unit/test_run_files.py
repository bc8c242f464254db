"""What `dimopt-run` reads from files and flags, and what it writes."""

import struct

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file

from dimopt.cli import common
from dimopt.cli.run import command


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command on a text, in this process. Gives the status and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run_command(text, *flags):
        (tmp_path / "in.mlir").write_text(text)
        monkeypatch.setattr("sys.argv", ["dimopt-run", "in.mlir", *flags])
        status = common._exit_status(command, common.FAILED)
        return status, "".join(capsys.readouterr())

    return run_command


def identity(*types):
    arguments = ", ".join(f"%a{n}: {type_}" for n, type_ in enumerate(types))
    names, listed = ", ".join(f"%a{n}" for n in range(len(types))), ", ".join(types)
    return f"func.func @main({arguments}) -> ({listed}) {{ return {names} : {listed} }}"


PAIR = identity("tensor<2xi32>", "tensor<2xi32>")


def values(printed):
    return [line.rpartition("=")[2] for line in printed.splitlines() if "=" in line]


@pytest.mark.parametrize(
    ("type_", "text", "shown"),
    [
        ("tensor<2xi32>", "2xi32=010", "8 8"),
        ("tensor<2xi32>", '"2xi32=-0x10,+3"', "-16 3"),
        ("tensor<2xi32>", "2xi32=+1 2", "1 2"),
        ("tensor<2xf32>", "2xf32=010 0x1p3", "10 8"),
        ("tensor<2xi1>", "2xi1=01 00", "1 0"),
        ("tensor<4xi4>", "4xi4=21 f3", "1 2 3 -1"),
        ("tensor<f8E8M0FNU>", "f8E8M0FNU=3", "4"),
        ("tensor<i32>", "xi32=4", "4"),
        ("tensor<1xcomplex<f32>>", "1xcomplex<f32>=1+2j", "(1+2j)"),
        ("i32", "010", "8"),
        ("i32", "-0", "0"),
        ("f32", "010", "10"),
        ("f32", "-0", "-0"),
    ],
)
def test_value_syntax(run, type_, text, shown):
    status, printed = run(identity(type_), f"--input={text}")
    assert (status, values(printed)) == (0, [shown])


@pytest.mark.parametrize(
    ("inputs", "shown"),
    [
        (["@two.npy", "+two.npy"], ["5 6", "1 1"]),
        (["@two.npy", "@two.npy"], ["5 6", "5 6"]),
        (["(null)", "*two.npy"], ["5 6", "1 1"]),
        (["2xi32=@four.bin", "2xi32=+four.bin"], ["5 6", "1 1"]),
        (["@two.npz"], ["5 6", "1 1"]),
        (["@two.npz:a", "@two.npz:z"], ["1 1", "5 6"]),
    ],
)
def test_several_values_in_one_file(run, inputs, shown):
    first, second = np.int32([5, 6]), np.int32([1, 1])
    with open("two.npy", "wb") as file:
        np.save(file, first)
        np.save(file, second)
    np.concatenate([first, second]).tofile("four.bin")
    np.savez_compressed("two.npz", z=first, a=second)
    status, printed = run(PAIR, *(f"--input={text}" for text in inputs))
    assert (status, values(printed)) == (0, shown)


@pytest.mark.parametrize(
    ("array", "type_", "text", "message"),
    [
        (np.ones(2, ml_dtypes.bfloat16), "f16", "@a.npy", "but it is 2 of |V2"),
        (np.ones(2, ml_dtypes.float8_e4m3fn), "i8", "@a.npy", "but it is 2 of |V1"),
        (np.ones(2, ml_dtypes.float8_e4m3fn), "f4E2M1FN", "@a.npy", "but it is 2 of |V1"),
        (np.int8([0, 20]), "i4", "@a.npy", "20 is not an i4"),
        (np.uint8([0, 2]), "i1", "@a.npy", "2 is not an i1"),
        (np.int32([0, 1]), "i32", "2xi32=@a.npy", "a .npy file states its own shape"),
        (np.int32([0, 1]), "i32", "@in.mlir", "it is not a .npy file"),
        (np.int32([0, 1]), "i32", "2xi32=08", "must be octal"),
        (np.int32([0, 1]), "i32", "999xi32=@in.mlir", "it needs 3996 bytes"),
    ],
)
def test_data_is_never_taken_for_another_type(run, array, type_, text, message):
    np.save("a.npy", array)
    status, printed = run(identity(f"tensor<2x{type_}>"), f"--input={text}")
    assert status and message in printed


def test_a_file_that_is_partly_used_gets_a_warning(run):
    np.float64([1, 2]).tofile("a.bin")
    _, printed = run(identity("tensor<2xf32>"), "--input=2xf32=@a.bin")
    assert "the last 8 bytes of 'a.bin' are unused" in printed


@pytest.mark.parametrize(
    ("element", "numbers", "raw"),
    [("i4", "1 2 3 -1", "21f3"), ("i2", "1 0 -1 1", "71"), ("i1", "1 0 1 1", "01000101")],
)
def test_raw_files_are_laid_out_as_in_iree(run, tmp_path, element, numbers, raw):
    text = identity(f"tensor<4x{element}>")
    run(text, f"--input=4x{element}={numbers}", "--output=@r.bin")
    assert (tmp_path / "r.bin").read_bytes().hex() == raw
    assert values(run(text, f"--input=4x{element}=@r.bin")[1]) == [numbers]


def test_npz_outputs(run):
    inputs = ["--input=2xi32=1", "--input=2xi32=2"]
    run(PAIR, *inputs, "--output=@r.npz")
    run(PAIR, *inputs, "--output=", "--output=+r.npz:more")
    saved = {name: array.tolist() for name, array in np.load("r.npz").items()}
    assert saved == {"result0": [1, 1], "result1": [2, 2], "more": [2, 2]}
    run(PAIR, *inputs, "--output=@r.npz:x", "--output=@r.npz:y")
    assert np.load("r.npz").files == ["x", "y"]
    assert run(PAIR, "--input=@r.npz", "--expected_output=@r.npz")[0] == 0


def test_expected_outputs(run):
    small = identity("tensor<2xf8E5M2>")
    assert run(small, "--input=2xf8E5M2=0.009", "--expected_output=2xf8E5M2=0")[0] == 1
    assert run(small, "--input=2xf8E5M2=0.009", "--expected_output=2xf8E5M2=0.009")[0] == 0
    np.save("zeros.npy", np.zeros(2, ml_dtypes.bfloat16))
    assert run(identity("tensor<2xf16>"), "--input=2xf16", "--expected_output=@zeros.npy")[0] == 1


def test_flags_of_a_call_are_not_ignored_beside_a_self_check(run):
    text = identity("i32") + "func.func @test() { %t = arith.constant 1 : i32\n check.expect_true(%t) : i32\n return }"  # fmt: skip
    assert run(text) == (0, "PASS @test\n")
    assert run(text, "--input=1", "--expected_output=2")[0] == 1


def test_flagfile(run, tmp_path):
    (tmp_path / "flags").write_text('# inputs\r\n--input="2xi32=1 2"\n\n--flagfile=more\n')
    (tmp_path / "more").write_text("// the second\n--input=2xi32=3 4\n")
    assert values(run(PAIR, "--flagfile=flags")[1]) == ["1 2", "3 4"]
    (tmp_path / "more").write_text("--flagfile=flags")
    assert "includes itself" in run(PAIR, "--flagfile", "flags")[1]


def weights(type_, name='"model"::"w"'):
    return f"""util.global private @w = #flow.parameter.named<{name}> : {type_}
      util.func public @main() -> {type_} {{ %w = util.global.load @w : {type_}
        util.return %w : {type_} }}"""


def test_safetensors(run):
    save_file({"w": np.arange(6).reshape(2, 3).astype(ml_dtypes.bfloat16)}, "w.safetensors")
    flag, text = "--parameters=model=w.safetensors", weights("tensor<2x3xbf16>")
    assert values(run(text, flag)[1]) == ["[0 1 2][3 4 5]"]
    assert run(weights("tensor<2x3xbf16>", '"w"'), "--parameters=w.safetensors")[0] == 0
    for wrong in ("tensor<3x2xbf16>", "tensor<2x3xf16>"):
        assert "but its file has 2x3 of bfloat16" in run(weights(wrong), flag)[1]
    assert "--parameters=model=FILE" in run(text, "--parameters=w.safetensors")[1]
    assert "neither a whole safetensors file" in run(text, "--parameters=in.mlir")[1]


def test_eight_bit_floats_in_safetensors(run):
    save_file({"w": np.array([1.5, -2], ml_dtypes.float8_e4m3fn)}, "w.safetensors")
    flag = "--parameters=model=w.safetensors"
    assert values(run(weights("tensor<2xf8E4M3FN>"), flag)[1]) == ["1.5 -2"]
    assert "its file has 2 of float8_e4m3fn" in run(weights("tensor<2xf8E5M2>"), flag)[1]


def archive(kind, tail, storage=b""):
    """An `.irpa` with one entry, named `w`."""
    entry = struct.pack("<QIQ5Q", 60 + len(tail), kind, 0, 0, 1, 0, 0, 0) + tail
    name_at = 96 + len(entry)
    segments = (96, len(entry), name_at, 1, name_at + 1, len(storage))
    header = struct.pack("<4sHH10Q", b"IRPA", 0, 0, 88, 0, 0, 1, *segments)
    return header.ljust(96, b"\0") + entry + b"w" + storage


def test_parameter_archives(run, tmp_path):
    path, flag = tmp_path / "w.irpa", "--parameters=model=w.irpa"
    path.write_bytes(archive(1, struct.pack("<Q16sB", 8, np.float32(1.5).tobytes(), 4)))
    assert values(run(weights("tensor<2xf32>"), flag)[1]) == ["1.5 1.5"]
    path.write_bytes(whole := archive(2, struct.pack("<QQ", 0, 2), b"\x21\x43"))
    assert values(run(weights("tensor<4xi4>"), flag)[1]) == ["1 2 3 4"]
    assert "its file has 2 bytes" in run(weights("tensor<2xf32>"), flag)[1]
    path.write_bytes(whole[:-1])
    assert "cut short" in run(weights("tensor<4xi4>"), flag)[1]


SOFTMAX = """func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %mask = arith.constant dense<[0.0, 0xFF800000]> : tensor<2xf32>
  %masked = arith.addf %x, %mask : tensor<2xf32>
  %e = linalg.map { math.exp } ins(%masked : tensor<2xf32>) outs(%x : tensor<2xf32>)
  %pair:2 = math.sincos %e : tensor<2xf32>
  return %pair#0 : tensor<2xf32>
}"""


def test_trace(run):
    _, printed = run(SOFTMAX, "--input=2xf32", "--trace=%pair#1", "--trace=3", "--output=")
    assert printed.splitlines() == [
        "%masked:3 = arith.addf: 2xf32=0 -INF",
        "%pair#1:5 = math.sincos: 2xf32=0.540302 1",
    ]
    flags = ["--trace=*", "--trace-file=t.npz", "--stop-on-nan"]
    assert run(SOFTMAX, "--input=2xf32=nan", *flags)[0] == 1
    assert np.load("t.npz").files == ["%mask:2", "%masked:3"]
    assert run(SOFTMAX, "--input=2xf32", "--trace=math.exp")[0] == 2


def test_stop_on_nan(run):
    assert run(SOFTMAX, "--input=2xf32=1", "--stop-on-nan")[0] == 0
    _, printed = run(SOFTMAX, "--input=2xf32=nan 1", "--stop-on-nan")
    assert "in.mlir:3:13: error: 'arith.addf' op gives a NaN in 1 of 2 elements" in printed
    _, printed = run(SOFTMAX.replace("0xFF800000", "0.0"), "--input=2xf32=1 200", "--stop-on-nan")
    assert "'linalg.map' op gives an infinity in 1 of 2 elements, the first at [1]" in printed


def test_looking_inside_a_run_on_buffers(run):
    text = """func.func @main(%x: memref<2xf32>) {
      %lowest = arith.constant 0xFF800000 : f32
      %t = memref.alloc() : memref<2xf32>
      linalg.fill ins(%lowest : f32) outs(%t : memref<2xf32>)
      linalg.exp ins(%x : memref<2xf32>) outs(%x : memref<2xf32>)
      memref.dealloc %t : memref<2xf32>
      return
    }"""
    status, printed = run(text, "--input=2xf32", "--trace=3-6", "--stop-on-nan", "--output=")
    assert (status, values(printed)) == (0, ["? ?", "-INF -INF", "1 1"])
    assert "'linalg.exp' op gives an infinity" in run(text, "--input=2xf32=99", "--stop-on-nan")[1]
