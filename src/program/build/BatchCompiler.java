import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/**
 * Runs javac once for each folder that it is given, all in one JVM. Each run has a compiler of its own.
 *
 * <p>FOLDER.arguments holds the arguments, with a NUL between them. FOLDER.log appears once the program has compiled.
 */
final class BatchCompiler {
    private static final int COMPILED = 0;
    private static final int HAS_ERRORS = 1;

    private BatchCompiler() {}

    public static void main(String[] folders) throws IOException {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        for (String folder : folders) {
            String[] arguments = Files.readString(Path.of(folder + ".arguments")).split("\0");
            StringWriter log = new StringWriter();
            PrintWriter out = new PrintWriter(log);
            int status = javac.run(out, out, arguments);
            if (status == COMPILED) {
                Path draft = Files.writeString(Path.of("draft.log"), log.toString());
                Files.move(draft, Path.of(folder + ".log"));
            } else if (status != HAS_ERRORS) {
                // After a crash or a lack of memory, this JVM is not to be trusted with the rest.
                return;
            }
        }
    }
}
