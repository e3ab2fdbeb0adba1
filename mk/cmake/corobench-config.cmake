# find_package(corobench) defines corobench::NAME and corobench::NAME-shared for each backend that
# is installed, and lists those names in corobench_BACKENDS. Each is also a component.
if(CMAKE_VERSION VERSION_LESS 3.12)
    set(corobench_NOT_FOUND_MESSAGE "corobench needs CMake 3.12 or later")
    set(corobench_FOUND FALSE)
    return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.12...3.25)

# The second try is for a way in through a link, such as /lib to /usr/lib.
get_filename_component(_corobench_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(NOT EXISTS "${_corobench_prefix}/share/corobench")
    get_filename_component(_corobench_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
    get_filename_component(_corobench_prefix "${_corobench_prefix}/../../.." ABSOLUTE)
endif()
set(corobench_GDB_SCRIPT "${_corobench_prefix}/share/corobench/coro-gdb.py")

# The flags are pkg-config's, as a shell would take them. Each set is passed as one item, which
# CMake neither reorders nor thins out. The linker's count as libraries, because those reach a
# program through a static library of the user's whatever the project's policies.
function(_corobench_add name kind file object backend cflags libs)
    set(corobench_BACKENDS ${corobench_BACKENDS} "${name}" PARENT_SCOPE)
    if(TARGET corobench::${name})
        return()
    endif()
    string(STRIP "${cflags}" cflags)
    string(REPLACE ">" "$<ANGLE-R>" cflags "${cflags}")
    string(STRIP "-pthread ${libs}" libs) # an item is taken for flags only if it starts with one
    if(object)
        set(object "${_corobench_prefix}/lib/${object}")
    endif()
    add_library(corobench::${name} ${kind} IMPORTED)
    set_target_properties(corobench::${name} PROPERTIES
        IMPORTED_LOCATION "${_corobench_prefix}/lib/${file}"
        INTERFACE_INCLUDE_DIRECTORIES "${_corobench_prefix}/include/corobench/${backend}/public"
        INTERFACE_COMPILE_OPTIONS
            "$<$<OR:$<COMPILE_LANGUAGE:C>,$<COMPILE_LANGUAGE:CXX>>:SHELL:${cflags}>")
    set_property(TARGET corobench::${name} PROPERTY INTERFACE_LINK_LIBRARIES ${object} "${libs}")
    if(kind STREQUAL "SHARED")
        set_property(TARGET corobench::${name} PROPERTY IMPORTED_SONAME "${file}")
    endif()
endfunction()

set(corobench_BACKENDS "")
string(REGEX REPLACE "[][*?]" "[\\0]" _corobench_files "${CMAKE_CURRENT_LIST_DIR}")
file(GLOB _corobench_files RELATIVE "${CMAKE_CURRENT_LIST_DIR}"
    "${_corobench_files}/libraries/*.cmake")
foreach(_corobench_each IN LISTS _corobench_files)
    include("${CMAKE_CURRENT_LIST_DIR}/${_corobench_each}")
endforeach()

foreach(_corobench_each IN LISTS corobench_FIND_COMPONENTS)
    if(_corobench_each IN_LIST corobench_BACKENDS)
        set(corobench_${_corobench_each}_FOUND TRUE)
    else()
        set(corobench_${_corobench_each}_FOUND FALSE)
        if(corobench_FIND_REQUIRED_${_corobench_each})
            string(REPLACE ";" " " _corobench_files "${corobench_BACKENDS}")
            set(corobench_NOT_FOUND_MESSAGE
                "${_corobench_each} is not installed. These are: ${_corobench_files}")
            set(corobench_FOUND FALSE)
        endif()
    endif()
endforeach()

unset(_corobench_files)
unset(_corobench_prefix)
cmake_policy(POP)
