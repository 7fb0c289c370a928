/* What a kernel may have in another source file. */
static int cells[16][16];

int take(int i, int j) { return cells[i][j]; }
void put(int i, int j, int value) { cells[i][j] = value; }
int larger(int a, int b) { return a > b ? a : b; }
int index_of(int i, int j, int width) { return i * width + j; }
