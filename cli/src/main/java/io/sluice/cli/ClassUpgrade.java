package io.sluice.cli;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Gives the Java 5 classes in a jar of the class path their stack maps. The JVM caches no class that lacks them, and
 * every start waits for picocli's.
 */
public final class ClassUpgrade {
    private static final ClassFileVersion WITH_STACK_MAPS = ClassFileVersion.of(ClassFile.JAVA_6_VERSION, 0);

    /** Code that is written again gets stack maps. */
    private static final ClassTransform UPGRADE = ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
            .andThen((builder, part) -> builder.with(part instanceof ClassFileVersion ? WITH_STACK_MAPS : part));

    private ClassUpgrade() {}

    static void main(String[] arguments) throws IOException {
        ClassFile classes = ClassFile.of(
                ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
                ClassFile.ClassHierarchyResolverOption.of(
                        ClassHierarchyResolver.ofClassLoading(ClassLoader.getSystemClassLoader())));
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(arguments[0]));
                Stream<Path> files = Files.walk(jar.getPath("/"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                ClassModel old = classes.parse(file);
                if (old.majorVersion() < WITH_STACK_MAPS.majorVersion()) {
                    Files.write(file, classes.transformClass(old, UPGRADE));
                }
            }
        }
    }
}
