/* Little but calls and returns: Fibonacci's and Ackermann's functions, and the queens' puzzle. */
#include <guest.h>

enum { MOST_QUEENS = 16 };

int fibonacci_of = 22, ackermann_of = 5, queens = 7;

static int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static int ackermann(int m, int n)
{
    if (!m)
        return n + 1;
    return ackermann(m - 1, n ? ackermann(m, n - 1) : 1);
}

static bool is_safe(const int *columns, int row, int column)
{
    for (int above = 0; above < row; above++) {
        int across = columns[above] - column;
        if (!across || across == row - above || across == above - row)
            return false;
    }
    return true;
}

static int placements(int *columns, int row)
{
    if (row == queens)
        return 1;
    int count = 0;
    for (int column = 0; column < queens; column++)
        if (is_safe(columns, row, column)) {
            columns[row] = column;
            count += placements(columns, row + 1);
        }
    return count;
}

int main(void)
{
    int columns[MOST_QUEENS];
    printf("fibonacci(%d) = %d\n", fibonacci_of, fibonacci(fibonacci_of));
    printf("ackermann(3, %d) = %d\n", ackermann_of, ackermann(3, ackermann_of));
    printf("%d queens: %d placements\n", queens, placements(columns, 0));
}
