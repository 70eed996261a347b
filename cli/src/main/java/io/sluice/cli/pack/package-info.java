/**
 * What is made of a built Sluice: its start-up cache, and the folder of an Azure Function app.
 *
 * <p>A build, a release and a Function have one layout, the {@link io.sluice.cli.pack.Installation}, and take the JVM's
 * options from the same files in it.
 */
@NullMarked
package io.sluice.cli.pack;

import org.jspecify.annotations.NullMarked;
