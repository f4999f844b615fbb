package dev.scsoutbox.internal.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.javascript.jscomp.CheckLevel;
import com.google.javascript.jscomp.CommandLineRunner;
import com.google.javascript.jscomp.Compiler;
import com.google.javascript.jscomp.CompilerOptions;
import com.google.javascript.jscomp.DiagnosticGroups;
import com.google.javascript.jscomp.SourceFile;
import com.google.javascript.jscomp.deps.ModuleLoader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lints the page's modules with the Closure Compiler, which needs nothing but the JVM. */
class PageLintTests {

    private static final Path PAGE = Path.of("src/main/resources/dev/scsoutbox/internal/actuator/page");

    @Test
    void theModulesAreClean() throws IOException {
        try (Stream<Path> files = Files.list(PAGE)) {
            List<SourceFile> modules = files.map(Path::toString)
                    .filter(name -> name.endsWith(".js"))
                    .map(SourceFile::fromFile)
                    .toList();
            assertThat(modules).isNotEmpty();
            assertThat(findings(modules)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mistyped();",
                "import { none } from './other.js'; none();",
                "export function f() { const unused = 1; }",
                "const a = 1; a = 2;",
                "export function f() { return 1; f(); }"
            })
    void findsAMistake(String source) throws IOException {
        assertThat(findings(List.of(
                        SourceFile.fromCode("other.js", "export const some = 1;"),
                        SourceFile.fromCode("faulty.js", source))))
                .isNotEmpty();
    }

    private static List<String> findings(List<SourceFile> modules) throws IOException {
        CompilerOptions options = new CompilerOptions();
        options.setChecksOnly(true);
        options.setLanguage(CompilerOptions.LanguageMode.ECMASCRIPT_2021);
        options.setModuleResolutionMode(ModuleLoader.ResolutionMode.BROWSER);
        options.setCheckSymbols(true);
        options.setCheckSuspiciousCode(true);
        Stream.of(
                        DiagnosticGroups.UNDEFINED_VARIABLES,
                        DiagnosticGroups.CHECK_VARIABLES,
                        DiagnosticGroups.UNUSED_LOCAL_VARIABLE,
                        DiagnosticGroups.CHECK_USELESS_CODE,
                        DiagnosticGroups.CONST)
                .forEach(group -> options.setWarningLevel(group, CheckLevel.ERROR));
        Compiler compiler = new Compiler();
        compiler.compile(CommandLineRunner.getBuiltinExterns(CompilerOptions.Environment.BROWSER), modules, options);
        return Stream.concat(compiler.getErrors().stream(), compiler.getWarnings().stream())
                .map(Object::toString)
                .toList();
    }
}
