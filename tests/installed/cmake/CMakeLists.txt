# A user's project, in LANGUAGE alone. The library is private to a static library of the user's,
# which is the longest way for its flags to reach a program.
cmake_minimum_required(VERSION 3.12)
project(user ${LANGUAGE})
find_package(corobench REQUIRED)
find_package(corobench REQUIRED)

if(NOT BACKENDS)
    set(BACKENDS ${corobench_BACKENDS})
endif()
file(WRITE "${CMAKE_BINARY_DIR}/main.c" "#include <stdint.h>\n#ifdef __cplusplus\nextern \"C\"\n#endif\n"
    "long sum_to(intptr_t);\nint main(void) { return sum_to(100) != 5050; }\n")
set_source_files_properties(../sum.c "${CMAKE_BINARY_DIR}/main.c" PROPERTIES LANGUAGE ${LANGUAGE})
foreach(backend IN LISTS BACKENDS)
    add_library(sum-${backend} STATIC ../sum.c)
    target_include_directories(sum-${backend} PRIVATE "${USERS_HEADERS}")
    target_link_libraries(sum-${backend} PRIVATE corobench::${backend})
    add_executable(user-${backend} "${CMAKE_BINARY_DIR}/main.c")
    target_link_libraries(user-${backend} sum-${backend})
    if(backend MATCHES "^asm_x86")
        target_compile_options(user-${backend} PRIVATE -m32)
    endif()
endforeach()
