package io.sluice.cli.pack;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A step of the build, which gives picocli's Java 5 classes their stack maps. The JVM caches no class that lacks them,
 * and every start waits for these.
 */
public final class ClassUpgrade {
    private static final ClassFileVersion WITH_STACK_MAPS = ClassFileVersion.of(ClassFile.JAVA_6_VERSION, 0);

    /** Code that is written again gets stack maps. */
    private static final ClassTransform UPGRADE = ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
            .andThen((builder, part) -> builder.with(part instanceof ClassFileVersion ? WITH_STACK_MAPS : part));

    private ClassUpgrade() {}

    /** Takes the folder of the libraries. */
    static void main(String[] arguments) throws IOException {
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(Path.of(arguments[0]), "picocli-*.jar")) {
            for (Path jar : jars) {
                upgrade(jar);
            }
        }
    }

    private static void upgrade(Path library) throws IOException {
        ClassFile classes = ClassFile.of(
                ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
                ClassFile.ClassHierarchyResolverOption.of(
                        ClassHierarchyResolver.ofClassLoading(ClassLoader.getSystemClassLoader())));
        try (FileSystem jar = FileSystems.newFileSystem(library);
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
