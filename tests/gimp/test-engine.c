#include "fixtures.h"
void add_engine_tests(bool m)
{
    (void)m;
}
void add_alone_tests(void)
{
}
