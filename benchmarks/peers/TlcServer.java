import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

import tla2sany.semantic.ModuleNode;
import tlc2.TLC;
import tlc2.tool.impl.FastTool;
import tlc2.value.impl.BoolValue;
import tlc2.value.impl.FcnRcdValue;
import tlc2.value.impl.IntValue;
import tlc2.value.impl.ModelValue;
import tlc2.value.impl.SetEnumValue;
import tlc2.value.impl.StringValue;
import tlc2.value.impl.Value;
import tlc2.value.impl.ValueEnumeration;
import util.SimpleFilenameToStream;

/**
 * Runs TLC many times in one JVM, for jvm.py. A request is a line of words between tabs: the name of a class below, a
 * file for its output, a module, and the class's own words. An empty line answers it.
 *
 * <p>The arguments are TLC's class path. It must not be the JVM's own as well: TLC would find the Community modules'
 * overrides there, take them for classes of another program, and silently do without them.
 */
public final class TlcServer {
    @SuppressWarnings("unchecked")
    public static void main(String[] classPath) throws Exception {
        URL[] places = new URL[classPath.length];
        for (int index = 0; index < places.length; index++) {
            places[index] = Path.of(classPath[index]).toUri().toURL();
        }
        URLClassLoader source = new URLClassLoader(places);
        PrintStream answers = System.out;
        BlockingQueue<String> requests = listen();
        while (true) {
            List<String> words = Arrays.asList(requests.take().split("\t"));
            try (PrintStream output = new PrintStream(words.get(1), StandardCharsets.UTF_8)) {
                System.setOut(output);
                System.setErr(output);
                Class<?> task = new FreshLoader(source).loadClass("TlcServer$" + words.get(0));
                ((Consumer<List<String>>) task.getConstructor().newInstance()).accept(words.subList(2, words.size()));
            } catch (Throwable problem) {
                problem.printStackTrace(answers);
                Runtime.getRuntime().halt(1);
            }
            answers.println();
        }
    }

    /** The end of the input ends the JVM, even in the middle of a search. */
    private static BlockingQueue<String> listen() {
        BlockingQueue<String> requests = new LinkedBlockingQueue<>();
        new Thread(() -> {
            try {
                InputStreamReader input = new InputStreamReader(System.in, StandardCharsets.UTF_8);
                new BufferedReader(input).lines().forEach(requests::add);
            } finally {
                Runtime.getRuntime().halt(0);
            }
        }).start();
        return requests;
    }

    /** TLC keeps its state in static fields, the order of strings included, so each run gets its own classes. */
    private static final class FreshLoader extends ClassLoader {
        private static final Map<String, byte[]> CODE = new HashMap<>();
        private final ClassLoader source;
        private final ProtectionDomain origin;

        FreshLoader(URLClassLoader source) {
            super(ClassLoader.getPlatformClassLoader());
            this.source = source;
            origin = new ProtectionDomain(new CodeSource(source.getURLs()[0], (CodeSigner[]) null), null);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            synchronized (CODE) {
                byte[] code = CODE.computeIfAbsent(name, this::read);
                if (code.length == 0) {
                    throw new ClassNotFoundException(name);
                }
                return defineClass(name, code, 0, code.length, origin);
            }
        }

        @Override
        protected URL findResource(String name) {
            return source.getResource(name);
        }

        @Override
        protected Enumeration<URL> findResources(String name) throws IOException {
            return source.getResources(name);
        }

        private byte[] read(String name) {
            try (InputStream stream = source.getResourceAsStream(name.replace('.', '/') + ".class")) {
                return stream == null ? new byte[0] : stream.readAllBytes();
            } catch (IOException problem) {
                throw new IllegalStateException(problem);
            }
        }
    }

    /** Checks the module. The further words are TLC's options. */
    public static final class Check implements Consumer<List<String>> {
        @Override
        public void accept(List<String> words) {
            TLC tlc = new TLC();
            if (tlc.handleParameters(words.toArray(new String[0]))) {
                tlc.setResolver(new SimpleFilenameToStream(Path.of(words.get(0)).getParent().toString()));
                tlc.process();
            }
        }
    }

    /** Evaluates the definitions that the further words name. Each prints a line: its value, or its error. */
    public static final class Evaluate implements Consumer<List<String>> {
        @Override
        public void accept(List<String> words) {
            String stem = words.get(0).replaceFirst("\\.tla$", "");
            tlc2.util.FP64.Init(0);
            FastTool tool = new FastTool(stem, stem, new SimpleFilenameToStream(Path.of(stem).getParent().toString()));
            ModuleNode module = tool.getSpecProcessor().getRootModule();
            for (String name : words.subList(1, words.size())) {
                String answer;
                try {
                    answer = json((Value) tool.eval(module.getOpDef(name).getBody()));
                } catch (RuntimeException | StackOverflowError | AssertionError problem) {
                    answer = "{\"error\":" + quoted(String.valueOf(problem.getMessage())) + "}";
                }
                System.out.println("\n@!@!@VALUE " + answer);
            }
        }

        private static String json(Value value) {
            if (value instanceof BoolValue || value instanceof IntValue) {
                return value.toString().toLowerCase();
            }
            if (value instanceof StringValue) {
                return quoted(((StringValue) value).val.toString());
            }
            if (value instanceof ModelValue) {
                return "{\"model value\":" + quoted(value.toString()) + "}";
            }
            StringJoiner parts = new StringJoiner(",", "[", "]");
            FcnRcdValue function = (FcnRcdValue) value.toFcnRcd();
            if (function != null) {
                function.normalize();
                Value[] keys = function.getDomainAsValues();
                for (int place = 0; place < keys.length; place++) {
                    parts.add("[" + json(keys[place]) + "," + json(function.values[place]) + "]");
                }
                return "{\"function\":" + parts + "}";
            }
            ValueEnumeration members = ((SetEnumValue) value.toSetEnum()).elements();
            for (Value member = members.nextElement(); member != null; member = members.nextElement()) {
                parts.add(json(member));
            }
            return "{\"set\":" + parts + "}";
        }

        private static String quoted(String text) {
            StringBuilder result = new StringBuilder("\"");
            for (char each : text.toCharArray()) {
                result.append(each < ' ' || each == '"' || each == '\\' ? String.format("\\u%04x", (int) each) : each);
            }
            return result + "\"";
        }
    }
}
