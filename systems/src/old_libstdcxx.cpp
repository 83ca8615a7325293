// libtorch's headers use these functions, which the C++ library of RHEL 8 does not export. With
// copies of its own, the worker starts there too. release/symbols.sh names any that are missing here.

#include <new>
#include <sstream>
#include <string>

template std::basic_ostringstream<char>::basic_ostringstream();
template std::basic_string<char>::operator std::string_view() const noexcept;

namespace std {
void __throw_bad_array_new_length() { throw bad_array_new_length(); }
}
