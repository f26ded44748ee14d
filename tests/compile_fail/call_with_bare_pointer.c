// expect: pass a struct or a pointer as refl_ref_of(T, pointer)
#include <refl/refl.h>

int main(void)
{
    int number = 0;
    return (int)refl_call_function("count", NULL, &number);
}
