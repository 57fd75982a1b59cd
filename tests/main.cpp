#define BOOST_TEST_MODULE replsim
#include <boost/test/unit_test.hpp>
