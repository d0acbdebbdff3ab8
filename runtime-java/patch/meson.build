# What the JDK patch adds to the runtime.
patch_jar = custom_target(
  'prf-patch.jar',
  input: files(
    'java/util/concurrent/locks/PrfPatch.java',
    'prfruntime/v1/JdkBuild.java',
    'prfruntime/v1/JdkProbes.java',
    'prfruntime/v1/PatchedLocks.java',
  ),
  output: 'prf-patch.jar',
  command: [
    find_program('../build-jar.sh'),
    find_program('javac'),
    find_program('jar'),
    '@OUTPUT@',
    ['-cp', runtime_jar],
    '@INPUT@',
  ],
)
