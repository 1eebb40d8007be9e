# The installed library is every module but app in one shared object, so that its users need none of
# Brink's own dependencies to compile.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(brink_library SHARED)
foreach(module platform geometry solver emulator uq study bench io jobs results)
  target_sources(brink_library PRIVATE $<TARGET_OBJECTS:brink_${module}>)
  target_link_libraries(brink_library PRIVATE brink_${module})
endforeach()
target_compile_features(brink_library INTERFACE cxx_std_20)
# The public structs gain members between minor versions, so a program must load the one it was built with.
set_target_properties(brink_library PROPERTIES OUTPUT_NAME brink EXPORT_NAME brink LINKER_LANGUAGE CXX
                                               VERSION ${PROJECT_VERSION}
                                               SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(brink brink_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Brink)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/BrinkConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS brink)
install(TARGETS brink_library EXPORT Brink INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT Brink NAMESPACE Brink:: FILE BrinkConfig.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/BrinkConfigVersion.cmake DESTINATION ${package_folder})
install(DIRECTORY include/brink TYPE INCLUDE)
install(DIRECTORY cases DESTINATION ${CMAKE_INSTALL_DATADIR}/brink)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/brink)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/brink)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME brink)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Compressible flows, their emulation, and confidence regions")
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
include(CPack)
