"""Counted flops, and building programs as students do."""
import json
import os
import platform
import re
import subprocess

import pytest
from conftest import PROGRAM, ROOT
from pytest import approx
from sweeping import records

KERNELS = ROOT / "tests" / "mpi" / "counting"
T_S, T_W, T_FLOP = 10e-6, 10e-9, 1e-9
M = 10
# A kernel's name begins with its count. A complex multiply-add is 6 + 2 real operations.
FLOPS = {"none": 0, "square": 2 * M**2, "cube": 2 * M**3, "complex": 8 * M**3}

MAIN = """#include <mpi.h>
#include <stdio.h>
double dot(const double* x, int n);
int main(int count, char** words) {
  double x[100] = {3, 4};
  MPI_Init(&count, &words);
  MPI_Bcast(x, 100, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  printf("%g\\n", dot(x, LENGTH));
  return MPI_Finalize();
}
"""
PART = """double dot(const double* x, int n) {
  double sum = 0;
#pragma omp parallel for num_threads(3) reduction(+ : sum)
  for (int i = 0; i < n; ++i) sum += x[i] * x[i];
  return sum;
}
"""


@pytest.mark.parametrize("source, flags, kernels", [
    ("kernels.c", "-O0", 37), ("kernels.c", "-O2", 37), ("kernels.c", "-Ofast -flto", 37),
    ("kernels.cpp", "-O0", 26), ("kernels.cpp", "-O2", 26),
])
def test_the_count_is_the_textbooks_at_every_optimisation(meshmul, source, flags, kernels):
    done = meshmul("mpi", "-p", 1, f"--build-with={flags} -fchecking {KERNELS / 'elsewhere.c'} -lopenblas", "--json",
                   "--", KERNELS / source, M)
    counts = [line.split() for line in done.stdout.splitlines()[:-1]]
    assert len(counts) == kernels
    assert counts == [[name, str(FLOPS[name.split(":")[0]])] for name, _ in counts]


def check_dot_product(meshmul, *arguments, flops=200):
    done = meshmul("mpi", "-p", 2, "--compute", "counted", *arguments)
    assert done.stdout.startswith("25\n25\n") and "Open MPI" not in done.stderr
    assert json.loads(done.stdout.splitlines()[-1])["time"] == approx(T_S + 100 * T_W + flops * T_FLOP, rel=1e-9)


@pytest.fixture
def project(meshmul):
    meshmul.write("main.c", MAIN)
    meshmul.write("part.c", PART)
    (meshmul.folder / "bin").mkdir()
    (meshmul.folder / "bin" / "meshmul").symlink_to(PROGRAM)
    path = {"PATH": f"{meshmul.folder / 'bin'}:{os.environ['PATH']}"}
    return lambda command: subprocess.run(command, shell=True, check=True, cwd=meshmul.folder, env=os.environ | path)


@pytest.mark.parametrize("flags, flops", [("", 200), ("-fopenmp", 203)])  # each thread adds its sum to the total
def test_more_sources_and_flags(meshmul, project, flags, flops):
    check_dot_product(meshmul, "--build-with", f"part.c -DLENGTH=100 {flags}", "--json", "--", "main.c", flops=flops)


@pytest.mark.parametrize("kind, term, flops", [("double", "4 / (1 + i * h * h)", 5), ("long", "a[i] * a[i]", 2)])
def test_all_that_goes_into_an_openmp_reduction_is_counted(meshmul, kind, term, flops):
    meshmul.write("sum.c", f"""#include <mpi.h>
        long a[1000];
        int main(int argc, char** argv) {{
          double h = argc;
          {kind} sum = 0;
          MPI_Init(&argc, &argv);
          #pragma omp parallel for reduction(+:sum)
          for (int i = 0; i < 1000; ++i) sum += {term};
          MPI_Bcast(&sum, 8, MPI_BYTE, 0, MPI_COMM_WORLD);
          return MPI_Finalize();
        }}""")
    # The thread's sum is then added to the total, in an atomic step that also tests its outcome.
    assert 0 <= meshmul.json("mpi", "-p", 1, "--build-with=-fopenmp", "--", "sum.c")["flops"] - 1000 * flops <= 2


def test_cc_stands_in_for_mpicc_in_a_makefile(meshmul, project):
    meshmul.write("Makefile", "CC = mpicc\nCFLAGS = -O3 -Wall -DLENGTH=100\nmain: main.o part.o\n")
    project("make CC='meshmul cc'")
    check_dot_product(meshmul, "--json", "--", "./main")
    alone = subprocess.run([meshmul.folder / "main"], capture_output=True, text=True)
    assert platform.machine() != "x86_64" or (alone.returncode == 2 and "meshmul mpi" in alone.stderr)


def test_the_wrappers_stand_in_for_the_compilers_in_cmake(meshmul, project):
    meshmul.write("main.cpp", MAIN.replace("double dot", 'extern "C" double dot'))
    meshmul.write("CMakeLists.txt", """cmake_minimum_required(VERSION 3.20)
        project(homework C CXX)
        find_package(MPI REQUIRED)
        include_directories("${MPI_C_INCLUDE_PATH}")
        add_library(part part.c)
        add_executable(main main.cpp)
        target_compile_definitions(main PRIVATE LENGTH=100)
        target_link_libraries(main part MPI::MPI_CXX)""")
    project("CC='meshmul cc' CXX='meshmul c++' cmake -G Ninja -B build && cmake --build build")
    check_dot_product(meshmul, "--json", "--", "build/main")


def test_an_experiments_sources_are_beside_its_file_and_are_watched(meshmul):
    meshmul.write("course/main.c", MAIN)
    meshmul.write("course/study.json", {"program": "main.c", "build_with": "part.c -DLENGTH=100", "p": 1,
                                        "compute": "counted"})
    for part, flops in (PART, 200), (PART.replace(" * x[i]", ""), 100):
        meshmul.write("course/part.c", part)
        meshmul("sweep", "course/study.json", "--out", "out")
        assert records(meshmul)[0]["time"] == approx(flops * T_FLOP, rel=1e-9)


def test_every_error_of_the_compiler_is_shown(meshmul, project):
    meshmul.write("wrong.cpp", "#include <vector>\nint main() {\n  std::vector<int&> error;\n  return nothing;\n}\n")
    errors = meshmul("mpi", "-p", 2, "--", "wrong.cpp", status=2).stderr
    assert "wrong.cpp:3" in errors and "wrong.cpp:4:10: error" in errors and "return nothing;" in errors
    errors = meshmul("mpi", "-p", 2, "--build-with=-DLENGTH=1", "--", "main.c", status=2).stderr
    # Newer linkers put the address after the line.
    assert re.search(r"main\.c:8:(\(\S+\):)? undefined reference to `dot'", errors)


def test_a_program_that_cannot_count_is_refused(meshmul, project):
    project("smpicc -DLENGTH=100 main.c part.c -o main")
    assert "meshmul cc" in meshmul.refusal("mpi", "-p", 2, "--compute", "counted", "--", "./main")
    assert "source" in meshmul.refusal("mpi", "-p", 2, "--build-with=-lm", "--", "./main")
