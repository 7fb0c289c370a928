"""What the tests of marking share."""
import csv

HEADERS = "".join(f"#include <{name}.h>\n" for name in (
    "meshmul", "mpi", "stdio", "stdlib", "string", "unistd", "fcntl", "signal", "dirent", "arpa/inet", "sys/stat",
    "sys/un"))
MARK = ["--program", "class/*/", "--expect", "answer.txt", "-p", 2]
RIGHT = 'if (rank == 0) puts("sum = 42");'


def program(body):
    return HEADERS + """int main(int argc, char** argv) {
  int rank, p;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &p);
  %s
  return MPI_Finalize();
}
""" % body


def hand_in(meshmul, **bodies):
    """A folder in `class` for each student, and the answer that RIGHT gives."""
    meshmul.write("answer.txt", "sum = 42\n")
    for student, body in bodies.items():
        meshmul.write(f"class/{student}/main.c", program(body))


def sheet(meshmul, folder="out"):
    with open(meshmul.folder / folder / "marks.csv") as file:
        return {row.pop("student"): row for row in csv.DictReader(file)}


def points(meshmul, folder="out"):
    return {student: float(row["points"]) for student, row in sheet(meshmul, folder).items()}


def feedback(meshmul, student, folder="out"):
    return (meshmul.folder / folder / "feedback" / f"{student}.txt").read_text()
