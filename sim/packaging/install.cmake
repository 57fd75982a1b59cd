# What `cmake --install` installs, and CPack puts in the .deb.

include(GNUInstallDirs)

add_custom_command(OUTPUT replsim.1.gz COMMAND replsim --man > replsim.1 COMMAND gzip -9nf replsim.1 DEPENDS replsim)
add_custom_target(manual ALL DEPENDS replsim.1.gz)

install(TARGETS replsim)
install(FILES ${PROJECT_BINARY_DIR}/replsim.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES sim/packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME replsim)
install(DIRECTORY scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/replsim)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC USE_SOURCE_PERMISSIONS)

# The inputs of the manual's examples keep their paths, so that each example runs in the manual's folder.
foreach(sample scenarios/demo.sql tests/scenarios tests/mysqltest/suite tests/data/incidents/delete-order
        tests/data/failover/lagging-dead-source tests/data/upgrade tests/data/shop-mysql-8.4 tests/data/shop-mysql-8.4.sql)
  cmake_path(GET sample PARENT_PATH folder)
  if(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${sample})
    install(DIRECTORY ${sample} DESTINATION ${CMAKE_INSTALL_DOCDIR}/${folder})
  else()
    install(FILES ${sample} DESTINATION ${CMAKE_INSTALL_DOCDIR}/${folder})
  endif()
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The replsim project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "simulator of MySQL and MariaDB replication")
set(CPACK_PACKAGE_DESCRIPTION "Runs SQL on simulated sources and replicas under STATEMENT, ROW or MIXED
logging, and says where replicas diverge, events loop or GTIDs go errant.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only verify needs these.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libmariadb3)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS mariadb-server)
include(CPack)
