# The device library, as motecrypt::motecrypt, and micro-ecc's API on top of it, as motecrypt::uecc.
cmake_minimum_required(VERSION 3.16...3.25)
project(motecrypt VERSION 0.1.0 LANGUAGES C)
include(GNUInstallDirs)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(MOTECRYPT_INSTALL "Install motecrypt's library, headers and CMake package" ${is_top_level})
set(installed_headers "${CMAKE_INSTALL_INCLUDEDIR}/motecrypt")

file(GLOB_RECURSE c_files CONFIGURE_DEPENDS src/*.c)
add_library(motecrypt STATIC ${c_files})
add_library(motecrypt::motecrypt ALIAS motecrypt)
target_compile_features(motecrypt PUBLIC c_std_99)
target_include_directories(motecrypt PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>" "$<INSTALL_INTERFACE:${installed_headers}>")

if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
    # Assembly goes through the C compiler, so that it sees the same CPU as the C files even where a
    # toolchain file sets no CMAKE_ASM_FLAGS.
    file(GLOB_RECURSE assembly_files CONFIGURE_DEPENDS src/*.S)
    set_source_files_properties(${assembly_files} PROPERTIES
        LANGUAGE C COMPILE_OPTIONS "-x;assembler-with-cpp")
    target_sources(motecrypt PRIVATE ${assembly_files})
    target_compile_options(motecrypt PRIVATE -ffunction-sections -fdata-sections)
endif()

add_library(motecrypt_uecc INTERFACE)
add_library(motecrypt::uecc ALIAS motecrypt_uecc)
set_target_properties(motecrypt_uecc PROPERTIES EXPORT_NAME uecc)
target_link_libraries(motecrypt_uecc INTERFACE motecrypt)
target_include_directories(motecrypt_uecc INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/compat>"
    "$<INSTALL_INTERFACE:${installed_headers}/compat>")

if(MOTECRYPT_INSTALL)
    include(CMakePackageConfigHelpers)
    set(installed_package "${CMAKE_INSTALL_LIBDIR}/cmake/motecrypt")
    install(TARGETS motecrypt motecrypt_uecc EXPORT motecrypt)
    install(DIRECTORY src/ compat DESTINATION "${installed_headers}" FILES_MATCHING PATTERN "*.h")
    install(EXPORT motecrypt NAMESPACE motecrypt:: FILE motecryptConfig.cmake
        DESTINATION "${installed_package}")
    write_basic_package_version_file(motecryptConfigVersion.cmake COMPATIBILITY SameMinorVersion)
    install(FILES "${PROJECT_BINARY_DIR}/motecryptConfigVersion.cmake"
        DESTINATION "${installed_package}")
endif()
