#include "fixtures.h"
void add_traffic_tests(void)
{
}
