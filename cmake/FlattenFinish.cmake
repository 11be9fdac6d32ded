# Runs after flatten-rewrite has filled ${home}/mirror with copies of ${originals} and of all else
# that it read.
cmake_minimum_required(VERSION 3.24)

# The build tool cannot know in advance which headers get copies. So every object includes this
# list of their hashes, which is written only when it changes.
set(hashes "")
file(GLOB_RECURSE copies RELATIVE "${home}/mirror" "${home}/mirror/*")
list(REMOVE_ITEM copies headers.h)
foreach(copy IN LISTS copies)
  if(NOT EXISTS "/${copy}")
    # A left-over copy would hide the header's successor.
    file(REMOVE "${home}/mirror/${copy}")
  elseif(NOT "/${copy}" IN_LIST originals)
    file(SHA1 "${home}/mirror/${copy}" hash)
    string(APPEND hashes "/* ${hash} */\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT "${home}/mirror/headers.h" CONTENT "@hashes@" @ONLY)

# An unchanged copy keeps its timestamp, so it is the stamp that must depend on the sources.
file(READ "${home}/copies.d" rule)
string(FIND "${rule}" ":" colon)
string(SUBSTRING "${rule}" ${colon} -1 prerequisites)
string(REPLACE " " "\\ " stamp "${home}/stamp")
file(WRITE "${home}/stamp.d" "${stamp}${prerequisites}")
file(TOUCH "${home}/stamp")
